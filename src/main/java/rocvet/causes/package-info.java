/** What a cause is, and what all causes share. The causes lie in the folders below, by layer. */
package rocvet.causes;
