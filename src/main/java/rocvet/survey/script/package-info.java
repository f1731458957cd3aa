/** Finds the Python, the variables and the container that a launch or job script ends up with. */
package rocvet.survey.script;
