/** {@code rocvet explain}: names the cause of an error log. */
package rocvet.commands.explain;
