/** {@code rocvet scan}: finds what in a source tree will break on an AMD GPU. */
package rocvet.commands.scan;
