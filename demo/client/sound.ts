const VOLUME = 0.05;

export class Sound {
  played = 0;
  private readonly audio = new AudioContext();
  private readonly volume = new GainNode(this.audio, { gain: 0 });

  constructor() {
    this.volume.connect(this.audio.destination);
  }

  /** Muting only turns the volume down, so the game does the same work whether or not anyone hears it. */
  setAudible(audible: boolean): void {
    this.volume.gain.value = audible ? VOLUME : 0;
    if (audible) void this.audio.resume();
  }

  /** `variation` is between 0 and 1. */
  dash(variation: number): void {
    this.sweep(380 + 120 * variation, 110, 0.16);
  }

  chime(): void {
    this.sweep(880, 1320, 0.12);
  }

  private sweep(fromHertz: number, toHertz: number, seconds: number): void {
    const end = this.audio.currentTime + seconds;
    const tone = new OscillatorNode(this.audio, { type: "triangle" });
    tone.frequency.setValueAtTime(fromHertz, this.audio.currentTime).exponentialRampToValueAtTime(toHertz, end);
    // A context that awaits its first click would save up every tone and then play them all at once.
    if (this.audio.state === "running") {
      const fade = new GainNode(this.audio);
      fade.gain.setValueAtTime(1, this.audio.currentTime).linearRampToValueAtTime(0, end);
      tone.connect(fade).connect(this.volume);
    }
    tone.start();
    tone.stop(end);
    this.played++;
  }
}
