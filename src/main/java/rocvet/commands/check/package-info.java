/** {@code rocvet check}: whether PyTorch will work here, and if not, why. */
package rocvet.commands.check;
