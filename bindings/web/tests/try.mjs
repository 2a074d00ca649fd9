import {test,put,photograph,withView} from './harness.mjs';
import {readFileSync} from 'node:fs';
put('as1.stp',readFileSync('/work/shared/corpus/step/as1-oc-214.stp'));
test('x',{viewport:{width:1280,height:800}},async page=>{
page.on('console',m=>console.log(m.text()));page.on('pageerror',e=>console.log(e));
await page.goto('/page/'); await photograph(page,'start');
let t=Date.now(); await page.goto('/page/?src=/as1.stp');
await page.waitForFunction(()=>{const v=document.querySelector('pleach-viewer');return v.view||v.shadowRoot.querySelector('[role=alert]').textContent});
console.log(Date.now()-t, await page.locator('[role=alert]').textContent());
await withView(page,v=>v.addEventListener('frame',e=>console.log(JSON.stringify(e.detail))));
await photograph(page,'as1');console.log(Date.now()-t);
});
