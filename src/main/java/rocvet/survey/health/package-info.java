/** Reads the cards' error counters, links and sensors, without waking a card or waiting for one. */
package rocvet.survey.health;
