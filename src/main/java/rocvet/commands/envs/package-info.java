/** {@code rocvet envs}. */
package rocvet.commands.envs;
