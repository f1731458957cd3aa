/** Works out what the loader will make of each package with compiled code. */
package rocvet.survey.modules;
