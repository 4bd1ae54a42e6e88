import browser from "webextension-polyfill";

void browser.devtools.panels.create("Prediction", "/extension/icons/32.png", "/extension/panel.html");
