/** Reads ROCm installations, and the ROCm that a torch loads. */
package rocvet.survey.rocm;
