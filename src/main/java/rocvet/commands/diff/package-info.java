/** {@code rocvet diff}: what differs between two machines. */
package rocvet.commands.diff;
