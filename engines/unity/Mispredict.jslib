// Emscripten copies each function's text into the build, so none may use anything else in this file.
mergeInto(LibraryManager.library, {
  MispredictIsPresent: function () {
    var bridge = globalThis.__MISPREDICT__;
    return bridge && bridge.write ? 1 : 0;
  },

  MispredictWrite: function (lines) {
    var bridge = globalThis.__MISPREDICT__;
    if (bridge && bridge.write) bridge.write(UTF8ToString(lines));
  },
});
