/** {@code rocvet install}: chooses a ROCm torch, has pip or uv fetch it, and swaps it in. */
package rocvet.commands.install;
