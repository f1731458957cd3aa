/** The remedies that several causes share: installs, overrides and hidden GPUs. */
package rocvet.causes.remedies;
