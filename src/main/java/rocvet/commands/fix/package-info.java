/** {@code rocvet fix}: plans the repairs, asks, and applies them. */
package rocvet.commands.fix;
