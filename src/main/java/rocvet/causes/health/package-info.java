/** Faults of the hardware. A false alarm drains a node, so a doubtful rule gives only a note. */
package rocvet.causes.health;
