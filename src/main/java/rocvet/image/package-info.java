/** Takes a snapshot of a container image, on this machine's GPUs and driver. */
package rocvet.image;
