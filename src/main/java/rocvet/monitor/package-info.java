/** What the GPUs are doing now: memory, sensors and processes. */
package rocvet.monitor;
