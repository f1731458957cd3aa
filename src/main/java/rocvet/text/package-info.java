/** Shell quoting, shared turns of phrase, JSON, and the errors for bad input. */
package rocvet.text;
