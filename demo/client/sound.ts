const VOLUME = 0.05;
const SAMPLE_RATE = 44_100;

export class Sound {
  played = 0;
  /** Made on the click that turns sound on. Before any click, a browser warns of every tone started on one. */
  private speakers: AudioContext | undefined;
  private audible = false;

  setAudible(audible: boolean): void {
    this.audible = audible;
    if (audible) this.speakers ??= new AudioContext();
  }

  /** `variation` is between 0 and 1. */
  dash(variation: number): void {
    this.sweep(380 + 120 * variation, 110, 0.16);
  }

  chime(): void {
    this.sweep(880, 1320, 0.12);
  }

  private sweep(fromHertz: number, toHertz: number, seconds: number): void {
    // A muted tone is started on a context that never plays, so the game makes the same calls heard or unheard.
    const audio = (this.audible && this.speakers) || new OfflineAudioContext(1, 1, SAMPLE_RATE);
    const end = audio.currentTime + seconds;
    const tone = new OscillatorNode(audio, { type: "triangle" });
    tone.frequency.setValueAtTime(fromHertz, audio.currentTime).exponentialRampToValueAtTime(toHertz, end);
    const fade = new GainNode(audio);
    fade.gain.setValueAtTime(VOLUME, audio.currentTime).linearRampToValueAtTime(0, end);
    tone.connect(fade).connect(audio.destination);
    tone.start();
    tone.stop(end);
    this.played++;
  }
}
