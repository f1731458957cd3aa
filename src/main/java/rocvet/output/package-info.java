/** Writers for the screen, tables, JSON and HTML, and the forms of a finding. */
package rocvet.output;
