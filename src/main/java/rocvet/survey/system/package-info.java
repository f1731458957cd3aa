/** Reads the operating system, the driver, the GPUs and the access to them. */
package rocvet.survey.system;
