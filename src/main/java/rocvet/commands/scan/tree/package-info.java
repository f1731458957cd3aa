/** Walks a source tree, and picks the files that are worth lexing. */
package rocvet.commands.scan.tree;
