/** {@code rocvet gpus}: the GPUs in the order of torch, with their load. */
package rocvet.commands.gpus;
