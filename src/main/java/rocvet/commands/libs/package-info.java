/** {@code rocvet libs} and {@code rocvet locate}: what a file loads, and where a library is. */
package rocvet.commands.libs;
