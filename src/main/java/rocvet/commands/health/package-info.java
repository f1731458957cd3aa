/** {@code rocvet health}: whether a node's GPUs are fit for a job, with no Python or ROCm. */
package rocvet.commands.health;
