/** {@code rocvet report}: a snapshot, as Markdown, HTML or JSON. */
package rocvet.commands.report;
