/** Tells code from comments and strings, and finds statements and blocks. */
package rocvet.commands.scan.syntax;
