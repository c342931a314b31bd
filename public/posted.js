// Makes the history entry of a page that answered a form into a plain visit. Back and a reload then
// show the page, where the browser would offer only an error or to send the form again.
history.replaceState(history.state, "", location.href);
