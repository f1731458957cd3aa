/** {@code rocvet run}: plans the variables and GPUs with which the launcher starts a command. */
package rocvet.commands.run;
