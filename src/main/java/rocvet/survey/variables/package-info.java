/** Reads the variables, the lines that set them, and the start-up hook. */
package rocvet.survey.variables;
