/** {@code rocvet smi}: answers as nvidia-smi would, for the GPUs that torch sees. */
package rocvet.commands.smi;
