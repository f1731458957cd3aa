/** Works out what a script would do, and runs none of it. What cannot be told is unknown. */
package rocvet.shell.eval;
