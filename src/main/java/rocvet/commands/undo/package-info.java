/** {@code rocvet undo}: lists the repairs, and takes them back. */
package rocvet.commands.undo;
