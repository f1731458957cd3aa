/** What every reader needs: small file formats, and the record of what could not be read. */
package rocvet.survey.files;
