/** {@code rocvet test}: runs kernels, and shows each step. */
package rocvet.commands.test;
