/** Reads what a bug report says of its machine, and has the catalog judge that much. */
package rocvet.pastes;
