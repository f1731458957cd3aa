/** Chooses the Python, and reads its search path, its packages and its torch. */
package rocvet.survey.python;
