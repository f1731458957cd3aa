/** Chooses and runs a command. Each folder below has one, with its options, text and JSON. */
package rocvet.commands;
