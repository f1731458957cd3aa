/** What the commands share: options, the terminal and consent. */
package rocvet.cli;
