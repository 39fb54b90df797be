const { findProgram } = require('./findProgram');

/** The path of a browser that Playwright can drive, if there is one. */
function findChromium() {
  return (
    process.env.CHROMIUM_PATH ||
    findProgram(
      [
        'google-chrome',
        'chromium',
        'chromium-browser',
        'Google Chrome',
        'Chromium',
      ],
      [
        '/Applications/Google Chrome.app/Contents/MacOS',
        '/Applications/Chromium.app/Contents/MacOS',
      ],
    )
  );
}

module.exports = { findChromium };
