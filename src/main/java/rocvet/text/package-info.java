/** Shell quoting, shared turns of phrase, and the errors for bad input. */
package rocvet.text;
