/** {@code rocvet causes}: the catalog and its pages. */
package rocvet.commands.causes;
