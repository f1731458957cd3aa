/**
 * Bytes to values: ELF files, offload bundles and kpack archives. Every offset and count is
 * distrusted: a file past one of the limits is refused with the reason, and what depends on it is
 * unknown.
 */
package rocvet.binary;
