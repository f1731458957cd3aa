/** {@code rocvet fleet}: gathers the snapshots of many nodes, and groups those that are alike. */
package rocvet.commands.fleet;
