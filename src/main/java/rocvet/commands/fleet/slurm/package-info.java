/** Asks a cluster's nodes for their snapshots, through Slurm. */
package rocvet.commands.fleet.slurm;
