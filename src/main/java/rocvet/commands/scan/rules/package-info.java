/** A rule for each kind of fault in a source file, and what the rules share. */
package rocvet.commands.scan.rules;
