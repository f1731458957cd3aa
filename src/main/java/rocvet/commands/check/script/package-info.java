/** Has the catalog judge a script's commands, and words the result for the script. */
package rocvet.commands.check.script;
