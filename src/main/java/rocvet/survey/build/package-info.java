/** Reads the SDKs, compilers and CMake files that a build would use. */
package rocvet.survey.build;
