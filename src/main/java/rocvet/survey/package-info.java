/** Reads a machine into facts. The readers lie in the folders below, by subject. */
package rocvet.survey;
