/** Calls the HIP runtime and its libraries. Use it only in a worker process. */
package rocvet.host.hip;
