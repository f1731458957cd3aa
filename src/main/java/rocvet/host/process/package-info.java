/** Starts child processes, reads them, and ends them. */
package rocvet.host.process;
